import '@mantine/core/styles.css';
import '@mantine/dates/styles.css';
import {
  Alert, Autocomplete, Button, Checkbox, Group, Input, InputBase, MantineProvider, MultiSelect, NumberInput, Radio, Rating, SegmentedControl, Select, Slider, Switch,
  TagsInput, Text, Textarea, TextInput,
} from '@mantine/core';
import { DateInput, DatePickerInput } from '@mantine/dates';
import { IMaskInput } from 'react-imask';
import { BLANK_SUPPLIER, CATEGORIES, CITIES, COUNTRIES, MOST_CREDIT, PERIODS, PHONE_MASK, TERMS, TIERS, faultsOf, show, useForm } from './shared.jsx';

const Answer = ({ answer }) => answer && <Alert color={answer.ok ? 'green' : 'red'}>{answer.message}</Alert>;

function Supplier() {
  const { values, faults, answer, set, bind, text, tick, submit } = useForm(BLANK_SUPPLIER, faultsOf);
  const nullable = (name) => ({ value: values[name] || null, onChange: (value) => set(name)(value ?? '') });
  return <form className="columns" noValidate onSubmit={submit}>
    <h1 className="wide">New supplier</h1>
    <TextInput label="Company" withAsterisk error={faults.company} {...text('company')} />
    <TextInput label="Email" withAsterisk error={faults.email} {...text('email')} />
    <InputBase label="Phone" component={IMaskInput} mask={PHONE_MASK} error={faults.phone} value={values.phone} onAccept={set('phone')} />
    <Select label="Country" withAsterisk searchable nothingFoundMessage="Nothing found" data={COUNTRIES} error={faults.country} {...nullable('country')} />
    <Select label="Payment terms" data={TERMS} {...nullable('terms')} />
    <DateInput label="Start date" {...nullable('start')} />
    <NumberInput label="Credit limit" prefix="$" thousandSeparator="," decimalScale={2} fixedDecimalScale min={0} max={MOST_CREDIT} {...bind('credit')} />
    <Textarea label="Notes" {...text('notes')} />
    <Radio.Group label="Tier" className="wide" {...bind('tier')}>
      <Group grow>
        {Object.entries(TIERS).map(([tier, about]) => <Radio.Card key={tier} value={tier} p="sm">
          <Group wrap="nowrap"><Radio.Indicator /><div><Text fw={700}>{tier}</Text><Text size="sm">{about}</Text></div></Group>
        </Radio.Card>)}
      </Group>
    </Radio.Group>
    <Switch label="Active" {...tick('active')} />
    <Checkbox label="Insured" {...tick('insured')} />
    <Button type="submit">Save</Button>
    <Answer answer={answer} />
  </form>;
}

function Review() {
  const { answer, bind, submit } = useForm({ categories: [], tags: [], city: '', origin: null, period: 'Weekly', rating: 0, share: 0, due: null });
  return <form className="columns" onSubmit={submit}>
    <MultiSelect label="Categories" data={CATEGORIES} {...bind('categories')} />
    <TagsInput label="Tags" {...bind('tags')} />
    <Autocomplete label="City" data={CITIES} {...bind('city')} />
    <Select label="Origin" data={COUNTRIES} {...bind('origin')} />
    <Input.Wrapper label="Period"><div><SegmentedControl data={PERIODS} {...bind('period')} /></div></Input.Wrapper>
    <Input.Wrapper label="Rating"><Rating {...bind('rating')} /></Input.Wrapper>
    <Input.Wrapper label="Share"><Slider step={5} {...bind('share')} /></Input.Wrapper>
    <DatePickerInput label="Due" {...bind('due')} />
    <Button type="submit">Save</Button>
    <Answer answer={answer} />
  </form>;
}

show(<MantineProvider><Supplier /></MantineProvider>, <MantineProvider><Review /></MantineProvider>);
