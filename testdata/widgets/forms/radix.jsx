import { Checkbox, Dialog, DropdownMenu, Popover, RadioGroup, Select, Slider, Switch, ToggleGroup } from 'radix-ui';
import { useEffect, useState } from 'react';
import { IMaskInput } from 'react-imask';
import './radix.css';
import { BLANK_SUPPLIER, CATEGORIES, COUNTRIES, MOST_CREDIT, PERIODS, PHONE_MASK, TERMS, TIERS, faultsOf, show, useForm } from './shared.jsx';

const Field = ({ id, label, fault, children }) => <div><label htmlFor={id} id={`${id}-label`}>{label}</label>{children}{fault && <p role="alert" className="error">{fault}</p>}</div>;

const Choice = ({ id, options, value, onChange }) => <Select.Root value={value} onValueChange={onChange}>
  <Select.Trigger id={id} className="plain"><Select.Value placeholder="Choose" /><Select.Icon /></Select.Trigger>
  <Select.Portal><Select.Content className="popup"><Select.Viewport>
    {options.map((option) => <Select.Item key={option} value={option}><Select.ItemText>{option}</Select.ItemText><Select.ItemIndicator> ✓</Select.ItemIndicator></Select.Item>)}
  </Select.Viewport></Select.Content></Select.Portal>
</Select.Root>;

// Radix has no list with a search, so its users build one in a popover.
function Search({ id, options, value, onChange }) {
  const [query, setQuery] = useState(null);
  return <Popover.Root open={query !== null} onOpenChange={(isOpen) => setQuery(isOpen ? '' : null)}>
    <Popover.Trigger id={id} role="combobox" className="plain">{value || 'Search'}</Popover.Trigger>
    <Popover.Portal><Popover.Content className="popup" align="start">
      <input className="plain" placeholder="Type to search" value={query ?? ''} onChange={(event) => setQuery(event.target.value)} />
      <div role="listbox">
        {options.filter((option) => option.toLowerCase().includes(query?.toLowerCase())).slice(0, 8)
          .map((option, i) => <div key={option} role="option" aria-selected={i === 0} onClick={() => { onChange(option); setQuery(null); }}>{option}</div>)}
      </div>
    </Popover.Content></Popover.Portal>
  </Popover.Root>;
}

function Supplier() {
  const { values, faults, answer, set, bind, text, submit } = useForm(BLANK_SUPPLIER, faultsOf);
  const [isOpen, setOpen] = useState(false);
  useEffect(() => { if (answer?.ok) setOpen(false); }, [answer]);
  return <Dialog.Root open={isOpen} onOpenChange={setOpen}>
    <h1>Suppliers</h1>
    <Dialog.Trigger className="save">New supplier</Dialog.Trigger>
    {answer?.ok && !isOpen && <p role="status">{answer.message}</p>}
    <Dialog.Portal><Dialog.Overlay className="overlay" /><Dialog.Content className="dialog" aria-describedby={undefined}>
      <Dialog.Title>New supplier</Dialog.Title>
      <form className="columns" noValidate onSubmit={submit}>
        <Field id="company" label="Company" fault={faults.company}><input id="company" className="plain" {...text('company')} /></Field>
        <Field id="email" label="Email" fault={faults.email}><input id="email" type="email" className="plain" {...text('email')} /></Field>
        <Field id="phone" label="Phone" fault={faults.phone}><IMaskInput id="phone" className="plain" mask={PHONE_MASK} value={values.phone} onAccept={set('phone')} /></Field>
        <Field id="country" label="Country" fault={faults.country}><Search id="country" options={COUNTRIES} {...bind('country')} /></Field>
        <Field id="terms" label="Payment terms"><Choice id="terms" options={TERMS} {...bind('terms')} /></Field>
        <Field id="start" label="Start date"><input id="start" type="date" className="plain" {...text('start')} /></Field>
        <Field id="credit" label="Credit limit"><input id="credit" type="number" step="0.01" max={MOST_CREDIT} className="plain" {...text('credit')} /></Field>
        <Field id="notes" label="Notes"><textarea id="notes" className="plain" {...text('notes')} /></Field>
        <div className="wide"><label id="tier">Tier</label>
          <RadioGroup.Root aria-labelledby="tier" value={values.tier} onValueChange={set('tier')}>
            {Object.entries(TIERS).map(([tier, about]) => <RadioGroup.Item key={tier} value={tier} className="card"><b>{tier}</b><div>{about}</div></RadioGroup.Item>)}
          </RadioGroup.Root>
        </div>
        <Field id="active" label="Active"><Switch.Root id="active" checked={values.active} onCheckedChange={set('active')}><Switch.Thumb /></Switch.Root></Field>
        <Field id="insured" label="Insured"><Checkbox.Root id="insured" checked={values.insured} onCheckedChange={set('insured')}><Checkbox.Indicator>✓</Checkbox.Indicator></Checkbox.Root></Field>
        <button className="save">Save</button>
        {answer && !answer.ok && <p role="alert" className="error">{answer.message}</p>}
      </form>
    </Dialog.Content></Dialog.Portal>
  </Dialog.Root>;
}

function Review() {
  const { values: { categories, period, share }, answer, set, bind, submit } = useForm({ categories: [], origin: '', period: 'Weekly', share: 0 });
  return <form className="columns" onSubmit={submit}>
    <Field id="categories" label="Categories"><DropdownMenu.Root>
      <DropdownMenu.Trigger id="categories" className="plain">{categories.join(', ') || <span className="placeholder">None</span>}</DropdownMenu.Trigger>
      <DropdownMenu.Portal><DropdownMenu.Content className="popup">
        {CATEGORIES.map((category) => <DropdownMenu.CheckboxItem key={category} checked={categories.includes(category)}
          onCheckedChange={(isOn) => set('categories')(isOn ? [...categories, category] : categories.filter((other) => other !== category))}>{category}</DropdownMenu.CheckboxItem>)}
      </DropdownMenu.Content></DropdownMenu.Portal>
    </DropdownMenu.Root></Field>
    <Field id="origin" label="Origin"><Choice id="origin" options={COUNTRIES} {...bind('origin')} /></Field>
    <Field id="period" label="Period"><ToggleGroup.Root type="single" aria-labelledby="period-label" value={period} onValueChange={set('period')}>
      {PERIODS.map((each) => <ToggleGroup.Item key={each} value={each} className="card">{each}</ToggleGroup.Item>)}
    </ToggleGroup.Root></Field>
    <Field id="share" label="Share"><Slider.Root className="track" step={5} value={[share]} onValueChange={([to]) => set('share')(to)}><Slider.Thumb aria-labelledby="share-label" /></Slider.Root></Field>
    <button className="save">Save</button>
    {answer && <p role="status">{answer.message}</p>}
  </form>;
}

show(<Supplier />, <Review />);
