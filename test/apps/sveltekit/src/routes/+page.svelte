<script>
  import App from '../App.svelte';
</script>

<App u="app" />
