<script>
  import Button from './ui/Button.svelte';
  const { name } = $props();
</script>

<li data-t="row" class="row"><Button u="remove" label={name} /></li>
