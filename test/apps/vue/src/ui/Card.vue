<script setup>
import OnlySlot from './OnlySlot.vue';
import Panel from './Panel.vue';
</script>

<template>
  <Panel u="panel"><OnlySlot><slot /></OnlySlot></Panel>
</template>
