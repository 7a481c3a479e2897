<script>
  import Panel from './Panel.svelte';
  const { children } = $props();
</script>

<Panel u="panel">{@render children()}</Panel>
