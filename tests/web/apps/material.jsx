import {
  Accordion,
  AccordionDetails,
  AccordionSummary,
  Autocomplete,
  Button,
  Checkbox,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  FormControlLabel,
  Menu,
  MenuItem,
  Rating,
  Slider,
  Switch,
  Tab,
  Tabs,
  TextField,
  Tooltip,
} from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { say } from './say.js';

function Booking({ open, close }) {
  const [name, setName] = useState('Anonymous');
  const [room, setRoom] = useState('Single');
  return (
    <Dialog open={open} onClose={close}>
      <DialogTitle>New booking</DialogTitle>
      <DialogContent>
        <TextField label="Guest" value={name} onChange={event => setName(event.target.value)} />
        <TextField label="Room" select value={room} onChange={event => setRoom(event.target.value)}>
          {['Single', 'Double', 'Suite'].map(kind => (
            <MenuItem key={kind} value={kind}>
              {kind}
            </MenuItem>
          ))}
        </TextField>
      </DialogContent>
      <DialogActions>
        <Button onClick={() => (close(), say(`${name} ${room}`))}>Book</Button>
      </DialogActions>
    </Dialog>
  );
}

function App() {
  const [anchor, setAnchor] = useState(null);
  const [booking, setBooking] = useState(false);
  const [tab, setTab] = useState(0);
  return (
    <>
      <Tooltip title="More to do" describeChild>
        <Button onClick={event => setAnchor(event.target)}>Actions</Button>
      </Tooltip>
      <Menu open={!!anchor} anchorEl={anchor} onClose={() => setAnchor(null)}>
        <MenuItem onClick={() => (setAnchor(null), setBooking(true))}>Add booking</MenuItem>
        <MenuItem disabled>Cancel all</MenuItem>
      </Menu>
      <Booking open={booking} close={() => setBooking(false)} />
      <Tabs value={tab} onChange={(_, next) => setTab(next)}>
        <Tab label="Today" />
        <Tab label="Later" />
      </Tabs>
      <Autocomplete
        multiple
        options={['Sauna', 'Parking', 'Pets']}
        onChange={(_, chosen) => say(chosen)}
        renderInput={field => <TextField {...field} label="Extras" />}
      />
      <FormControlLabel label="Breakfast" control={<Checkbox />} />
      <FormControlLabel label="Reminders" control={<Switch />} />
      <Rating onChange={(_, stars) => say(`${stars} stars`)} />
      <Slider
        aria-label="Nights"
        defaultValue={2}
        max={10}
        sx={{ width: 200, m: 4 }}
        onChangeCommitted={(_, nights) => say(`${nights} nights`)}
      />
      <Accordion>
        <AccordionSummary>House rules</AccordionSummary>
        <AccordionDetails>Quiet after ten</AccordionDetails>
      </Accordion>
    </>
  );
}

createRoot(document.querySelector('main')).render(<App />);
