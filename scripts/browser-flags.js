const FEATURES_OFF = [
  // Each new window would load two pages of the address bar's own, at about a second of CPU.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  // This flag replaces Playwright's own, so what that turns off is named again.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
];

/**
 * Chromium's flags in tests and the benchmark. Real pages name fonts and scripts on the web, and it reaches this
 * machine and nothing else: by the usual names, and by `alias`, which then means 127.0.0.1.
 */
export function browserFlags(alias) {
  const own = ['localhost', '*.localhost', '127.0.0.1', '::1'].map((name) => `EXCLUDE ${name}`);
  const rules = [alias ? `MAP ${alias} 127.0.0.1` : [], 'MAP * ~NOTFOUND', own].flat();
  return [`--host-resolver-rules=${rules.join(', ')}`, `--disable-features=${FEATURES_OFF}`];
}
