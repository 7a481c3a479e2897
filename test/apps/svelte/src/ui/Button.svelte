<script>
  const { label } = $props();
</script>

<button data-t="button" {...{ type: 'button', 'aria-label': label }}>{label}</button>
