// What the forms have in common. Each posts its library's own state, so a value that reached the page
// without the library's knowing is lost.
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

export const TERMS = ['Prepaid', 'Net 15', 'Net 30', 'Net 30 EOM', 'Net 60'];
export const CATEGORIES = ['Catering', 'Cleaning', 'Freight', 'Hosting Plus', 'Hosting', 'Printing'];
export const PERIODS = ['Weekly', 'Monthly', 'Yearly'];
export const CITIES = ['Bergen', 'Berlin', 'Bern', 'Lisbon', 'New York', 'York'];
export const TIERS = { Standard: 'Paid in the monthly run', Preferred: 'Paid within a week', 'Preferred Plus': 'Paid the next day' };
export const COUNTRIES = ('AR AT AU BE BG BR CA CH CL CN CO CZ DE DK DM DO EE EG ES FI FR GB GN GQ GR GW HR HU ID IE IL IN IS IT JP KE KR ' +
  'LT LU LV MA MX MY NE NG NL NO NZ PE PG PH PL PT RO SD SE SG SI SK SS TH UA US VN ZA')
  .split(' ').map((code) => new Intl.DisplayNames('en', { type: 'region' }).of(code)).sort();
export const PHONE_MASK = '+1 (000) 000-0000';
export const MOST_CREDIT = 250000;

export const BLANK_SUPPLIER = { company: '', email: '', phone: '', country: '', terms: '', start: '', credit: '', tier: '', active: true, insured: false, notes: '' };

export function faultsOf({ company, email, phone, country }) {
  return Object.fromEntries([
    !company && ['company', 'Enter the company.'],
    !/^\S+@\S+\.\S+$/.test(email) && ['email', 'Enter a valid email address.'],
    phone && phone.replace(/\D/g, '').length !== 11 && ['phone', 'The phone number is incomplete.'],
    !country && ['country', 'Choose a country.'],
  ].filter(Boolean));
}

// post returns the site's answer as {ok, message}.
export async function post(values) {
  const response = await fetch(location.pathname, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(values) });
  return { ok: response.ok, ...await response.json() };
}

export function useForm(blank, check = () => ({})) {
  const [values, setValues] = useState(blank);
  const [faults, setFaults] = useState({});
  const [answer, setAnswer] = useState(null);
  const set = (name) => (value) => setValues((old) => ({ ...old, [name]: value }));
  async function submit(event) {
    event.preventDefault();
    setFaults(check(values));
    if (Object.keys(check(values)).length) return;
    const got = await post(values);
    setAnswer(got);
    if (got.ok) setValues(blank);
  }
  return {
    values, faults, answer, set, submit,
    bind: (name) => ({ value: values[name], onChange: set(name) }),
    text: (name) => ({ value: values[name], onChange: (event) => set(name)(event.target.value) }),
    tick: (name) => ({ checked: values[name], onChange: (event) => set(name)(event.target.checked) }),
  };
}

export const show = (supplier, review) => createRoot(document.querySelector('main')).render(location.pathname.endsWith('/review') ? review : supplier);
