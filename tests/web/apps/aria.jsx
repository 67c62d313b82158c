import { CalendarDate } from '@internationalized/date';
import {
  Button,
  Calendar,
  CalendarCell,
  CalendarGrid,
  Checkbox,
  ComboBox,
  DateInput,
  DatePicker,
  DateSegment,
  Dialog,
  Group,
  Heading,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Menu,
  MenuItem,
  MenuTrigger,
  NumberField,
  Popover,
  Select,
  SelectValue,
  SubmenuTrigger,
} from 'react-aria-components';
import { createRoot } from 'react-dom/client';
import { say } from './say.js';

const Panel = ({ children }) => <Popover style={{ background: 'white' }}>{children}</Popover>;
const List = ({ items }) => (
  <Panel>
    <ListBox>
      {items.map(item => (
        <ListBoxItem key={item} id={item}>
          {item}
        </ListBoxItem>
      ))}
    </ListBox>
  </Panel>
);

createRoot(document.querySelector('main')).render(
  <>
    <DatePicker defaultValue={new CalendarDate(2031, 4, 1)} onChange={say}>
      <Label>Departure</Label>
      <Group>
        <DateInput>{segment => <DateSegment segment={segment} />}</DateInput>
        <Button>Pick</Button>
      </Group>
      <Panel>
        <Dialog>
          <Calendar>
            <Button slot="previous">‹</Button>
            <Heading />
            <Button slot="next">›</Button>
            <CalendarGrid>{date => <CalendarCell date={date} />}</CalendarGrid>
          </Calendar>
        </Dialog>
      </Panel>
    </DatePicker>
    <Select onSelectionChange={say}>
      <Label>Cabin</Label>
      <Button>
        <SelectValue />
      </Button>
      <List items={['Inside', 'Balcony']} />
    </Select>
    <ComboBox onSelectionChange={say}>
      <Label>Harbour</Label>
      <Input />
      <Button>Show</Button>
      <List items={['Kiel', 'Turku']} />
    </ComboBox>
    <NumberField defaultValue={1} onChange={say}>
      <Label>Cars</Label>
      <Input />
      <Button slot="increment">+</Button>
    </NumberField>
    <Checkbox onChange={say}>Bicycle</Checkbox>
    <MenuTrigger>
      <Button>Ticket</Button>
      <Panel>
        <Menu>
          <SubmenuTrigger>
            <MenuItem>Share</MenuItem>
            <Panel>
              <Menu onAction={say}>
                <MenuItem id="mail">By mail</MenuItem>
              </Menu>
            </Panel>
          </SubmenuTrigger>
        </Menu>
      </Panel>
    </MenuTrigger>
  </>,
);
