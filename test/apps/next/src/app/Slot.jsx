'use client';
import { cloneElement, isValidElement } from 'react';

export function Slot({ children }) {
  return isValidElement(children) ? cloneElement(children, { label: 'Cloned' }) : children;
}
