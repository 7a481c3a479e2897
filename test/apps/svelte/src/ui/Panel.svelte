<script>
  const { children } = $props();
</script>

<svelte:element data-t="panel" this={'div'}>{@render children()}</svelte:element>
