<script lang="ts">
  import Profile from './Profile.svelte';
  import Row from './Row.svelte';
  import Button from './ui/Button.svelte';
  import Card from './ui/Card.svelte';

  const fruit: string[] = ['apple', 'pear', 'plum'];
</script>

<svelte:head><title>App</title></svelte:head>

<main data-t="main">
  <Profile u="profile" />
  <Card u="card">
    <p data-t="held">Held by the card</p>
    <Button u="in-card" label="Held" />
  </Card>
  <ul   data-t="list"
    >
    {#each fruit as name (name)}<Row u="row" {name} />{/each}
  </ul>
  {#if fruit.length < 9}
    <svg data-t="icon" width="10" height="10"><path data-t="stroke" d="M0 0h9" /></svg>
  {/if}
</main>

<style>
  main {
    color: navy;
  }
</style>
