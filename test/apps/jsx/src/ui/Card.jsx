function Panel(props) {
  return <div data-t="panel">{props.children}</div>;
}

export function Card(props) {
  return <Panel u="panel">{props.children}</Panel>;
}
