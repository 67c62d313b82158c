import '@shoelace-style/shoelace/dist/shoelace.js';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { say } from './say.js';

document.querySelector('main').innerHTML = `<form>
  <sl-input name="plant" label="Plant" value="Weed" clearable></sl-input>
  <sl-select name="light" label="Light"><sl-option value="sun">Full sun</sl-option><sl-option value="shade">Shade</sl-option></sl-select>
  <sl-checkbox name="hardy">Hardy</sl-checkbox> <sl-switch name="water">Watered</sl-switch>
  <sl-radio-group name="pot" label="Pot"><sl-radio value="clay">Clay</sl-radio><sl-radio value="tin">Tin</sl-radio></sl-radio-group>
  <sl-details summary="Care"><sl-textarea name="notes" label="Notes"></sl-textarea></sl-details>
  <sl-tab-group><sl-tab slot="nav" panel="a">Spring</sl-tab><sl-tab slot="nav" panel="b">Autumn</sl-tab>
    <sl-tab-panel name="a">Sow now</sl-tab-panel><sl-tab-panel name="b">Prune now</sl-tab-panel></sl-tab-group>
  <sl-dropdown><sl-button slot="trigger" caret>Finish</sl-button><sl-menu><sl-menu-item>Review</sl-menu-item></sl-menu></sl-dropdown>
  <sl-button disabled>Compost</sl-button>
</form>
<sl-dialog label="Plant it?"><sl-button slot="footer">Confirm</sl-button></sl-dialog>`;

const dialog = document.querySelector('sl-dialog');
document.querySelector('sl-menu').addEventListener('sl-select', () => dialog.show());
dialog.querySelector('sl-button').addEventListener('click', async () => {
  await dialog.hide();
  say([...new FormData(document.forms[0])].map(([, value]) => value).sort());
});
