import { rspack } from '@rspack/core';
import deixis from 'deixis/rspack';

const react = { runtime: 'automatic', development: process.env.NODE_ENV !== 'production' };

export default {
  entry: './src/main.jsx',
  resolve: { extensions: ['.tsx', '.jsx', '.js'] },
  module: {
    rules: [
      {
        test: /\.[jt]sx$/,
        loader: 'builtin:swc-loader',
        options: { jsc: { parser: { syntax: 'typescript', tsx: true }, transform: { react } } },
      },
    ],
  },
  plugins: [new rspack.HtmlRspackPlugin({ template: 'index.html' }), !process.env.NO_PLUGIN && deixis()],
};
