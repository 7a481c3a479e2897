<script setup>
import Button from './ui/Button.vue';
defineProps(['name']);
</script>

<template>
  <li data-t="row" class="row"><Button u="remove" :label="name" /></li>
</template>
