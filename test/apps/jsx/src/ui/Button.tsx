export function Button(props: { label: string }) {
  const shared = { type: 'button', 'aria-label': props.label } as const;
  return <button data-t="button" {...shared}>{props.label}</button>;
}
