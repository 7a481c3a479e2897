<style scoped>
main {
  color: navy;
}
</style>

<script setup lang="ts">
import Profile from './Profile.vue';
import Row from './Row.vue';
import Button from './ui/Button.vue';
import Card from './ui/Card.vue';

const fruit: string[] = ['apple', 'pear', 'plum'];
</script>

<template>
  <main data-t="main">
    <Profile u="profile" />
    <Card u="card">
      <p data-t="held">Held by the card</p>
      <Button u="in-card" label="Held" />
    </Card>
    <ul   data-t="list"
      >
      <Row v-for="name in fruit" :key="name" u="row" :name="name" />
    </ul>
    <template v-if="fruit.length < 9">
      <svg data-t="icon" width="10" height="10"><path data-t="stroke" d="M0 0h9" /></svg>
    </template>
  </main>
</template>
