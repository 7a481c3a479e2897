import { clickAt, overlay, pick, sendNote, test, visit } from '../support/browser.ts';
import { TestProject } from '../support/project.ts';
test('readme', async ({ page }) => { const project=new TestProject('fernway'); try {
  project.copy('demo'); project.write({'style.css':project.read('style.css')+'\nbody{font-family:Inter}'});
  await page.setViewportSize({width:920,height:600}); await page.emulateMedia({reducedMotion:'reduce'});
  await visit(page, (await project.serve()).url);
  await page.evaluate(()=>{const s=new CSSStyleSheet;s.replaceSync('.theme{font-family:Inter}');document.querySelector('deixis-overlay').shadowRoot.adoptedStyleSheets.push(s)});
  await sendNote(page,'[name=email]','x'); await project.api('POST /notes/watch',{agent:'claude'}); await project.api('POST /notes/1/reply',{agent:'claude',status:'done',message:'ok'}); await page.waitForTimeout(500); await page.keyboard.press('Escape');
  await sendNote(page,'#profile-save','y'); await project.api('POST /notes/watch',{agent:'claude'});
  await page.evaluate('scrollTo(0,175)'); await page.keyboard.press('Alt+p'); const r=await page.locator('.plan').nth(1).boundingBox(); await page.mouse.click(r.x+6,r.y+40);
  await page.keyboard.type('Make this plan stand out, with a "Most popular" badge'); await page.waitForTimeout(6000);
  await page.screenshot({path:'docs/overlay.png'}); } finally {await project.close()} });
