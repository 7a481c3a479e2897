const deixis = require('deixis/webpack');
const HtmlPlugin = require('html-webpack-plugin');

module.exports = (_env, { mode }) => ({
  entry: './src/main.jsx',
  devtool: mode === 'production' ? 'source-map' : process.env.DEVTOOL,
  resolve: { extensions: ['.tsx', '.jsx', '.js'] },
  module: {
    rules: [{ test: /\.[jt]sx$/, loader: 'esbuild-loader', options: { jsx: 'automatic', jsxDev: mode !== 'production' } }],
  },
  plugins: [new HtmlPlugin({ template: 'index.html' }), !process.env.NO_PLUGIN && deixis()],
});
