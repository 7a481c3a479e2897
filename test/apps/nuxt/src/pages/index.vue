<script setup>
import App from '../Page.vue';
</script>

<template>
  <App u="app" />
</template>
