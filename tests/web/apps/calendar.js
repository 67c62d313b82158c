import { Calendar } from '@fullcalendar/core';
import dayGrid from '@fullcalendar/daygrid';
import timeGrid from '@fullcalendar/timegrid';
import { say } from './say.js';

new Calendar(document.querySelector('#calendar'), {
  plugins: [dayGrid, timeGrid],
  initialView: location.hash === '#week' ? 'timeGridWeek' : 'dayGridMonth',
  initialDate: '2031-04-15',
  slotMinTime: '08:00',
  slotMaxTime: '13:00',
  headerToolbar: { left: 'prev,next', center: 'title', right: 'dayGridMonth,timeGridWeek' },
  events: [
    { title: 'Dentist', start: '2031-04-15T09:00' },
    { title: 'Supplier visit', start: '2031-04-17T11:00' },
    { title: 'Trade fair', start: '2031-04-21', end: '2031-04-24' },
  ],
  eventClick: ({ event }) => say(event.title),
}).render();
