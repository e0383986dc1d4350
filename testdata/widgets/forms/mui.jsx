import {
  Alert, Autocomplete, Button, Checkbox, Chip, FormControl, FormControlLabel, FormLabel, MenuItem, Radio, RadioGroup, Rating, Slider, Switch, TextField,
  ToggleButton, ToggleButtonGroup, Typography,
} from '@mui/material';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import { forwardRef, useState } from 'react';
import { IMaskInput } from 'react-imask';
import { BLANK_SUPPLIER, CATEGORIES, CITIES, COUNTRIES, MOST_CREDIT, PERIODS, PHONE_MASK, TERMS, TIERS, faultsOf, show, useForm } from './shared.jsx';

const masked = (mask) => forwardRef(({ onChange, ...props }, ref) => <IMaskInput {...props} {...mask} inputRef={ref} onAccept={(value) => onChange({ target: { value } })} />);
const Phone = masked({ mask: PHONE_MASK, lazy: false });
const Money = masked({ mask: Number, unmask: true, radix: '.', mapToRadix: [], thousandsSeparator: ',', padFractionalZeros: true, max: MOST_CREDIT });
const items = (labels) => labels.map((label) => <MenuItem key={label} value={label}>{label}</MenuItem>);
const Answer = ({ answer }) => answer && <Alert severity={answer.ok ? 'success' : 'error'}>{answer.message}</Alert>;

function Day({ onChange, ...props }) {
  const [date, setDate] = useState(null);
  return <LocalizationProvider dateAdapter={AdapterDayjs}>
    <DatePicker {...props} value={date} onChange={(to) => { setDate(to); onChange(to?.isValid() ? to.format('YYYY-MM-DD') : ''); }} />
  </LocalizationProvider>;
}

function Supplier() {
  const { values, faults, answer, set, text, tick, submit } = useForm(BLANK_SUPPLIER, faultsOf);
  const fault = (name) => ({ error: name in faults, helperText: faults[name] });
  return <form className="columns" noValidate onSubmit={submit} key={answer?.ok && answer.message}>
    <h1 className="wide">New supplier</h1>
    <TextField label="Company" required {...text('company')} {...fault('company')} />
    <TextField label="Email" required {...text('email')} {...fault('email')} />
    <TextField label="Phone" {...text('phone')} {...fault('phone')} slotProps={{ input: { inputComponent: Phone }, inputLabel: { shrink: true } }} />
    <Autocomplete options={COUNTRIES} value={values.country || null} onChange={(_, country) => set('country')(country ?? '')}
      renderInput={(props) => <TextField {...props} label="Country" required {...fault('country')} />} />
    <TextField select label="Payment terms" {...text('terms')}>{items(TERMS)}</TextField>
    <Day label="Start date" onChange={set('start')} />
    <TextField label="Credit limit" {...text('credit')} slotProps={{ input: { inputComponent: Money } }} />
    <TextField label="Notes" multiline minRows={2} {...text('notes')} />
    <FormControl className="wide">
      <FormLabel id="tier">Tier</FormLabel>
      <RadioGroup row aria-labelledby="tier" {...text('tier')}>
        {Object.entries(TIERS).map(([tier, about]) => <FormControlLabel key={tier} value={tier} className="card" control={<Radio />}
          label={<><Typography>{tier}</Typography><Typography variant="caption">{about}</Typography></>} />)}
      </RadioGroup>
    </FormControl>
    <FormControlLabel label="Active" control={<Switch {...tick('active')} />} />
    <FormControlLabel label="Insured" control={<Checkbox {...tick('insured')} />} />
    <Button type="submit" variant="contained">Save</Button>
    <Answer answer={answer} />
  </form>;
}

function Review() {
  const { values, answer, set, text, submit } = useForm({ categories: [], tags: [], city: '', origin: '', period: 'Weekly', rating: 0, share: 0, due: '' });
  const second = (name) => ({ value: values[name], onChange: (_, value) => set(name)(value) });
  return <form className="columns" onSubmit={submit}>
    <TextField select label="Categories" {...text('categories')} slotProps={{ select: { multiple: true } }}>{items(CATEGORIES)}</TextField>
    <Autocomplete multiple freeSolo options={['urgent', 'local']} {...second('tags')} renderInput={(props) => <TextField {...props} label="Tags" />}
      renderValue={(tags, propsOf) => tags.map((tag, index) => <Chip {...propsOf({ index })} key={tag} label={tag} />)} />
    <Autocomplete freeSolo options={CITIES} inputValue={values.city} onInputChange={(_, city) => set('city')(city)} renderInput={(props) => <TextField {...props} label="City" />} />
    <TextField select label="Origin" {...text('origin')}>{items(COUNTRIES)}</TextField>
    <div><FormLabel component="p">Period</FormLabel>
      <ToggleButtonGroup exclusive aria-label="Period" {...second('period')}>{PERIODS.map((period) => <ToggleButton key={period} value={period}>{period}</ToggleButton>)}</ToggleButtonGroup>
    </div>
    <div><FormLabel component="p">Rating</FormLabel><Rating {...second('rating')} /></div>
    <div><FormLabel component="p" id="share">Share</FormLabel><Slider aria-labelledby="share" step={5} {...second('share')} /></div>
    <Day label="Due" format="DD MMMM YYYY" onChange={set('due')} />
    <Button type="submit" variant="contained">Save</Button>
    <Answer answer={answer} />
  </form>;
}

show(<Supplier />, <Review />);
