import { Alert, AutoComplete, Button, Checkbox, DatePicker, Drawer, Form, Input, InputNumber, Radio, Rate, Segmented, Select, Slider, Switch } from 'antd';
import { useState } from 'react';
import { IMaskInput } from 'react-imask';
import { BLANK_SUPPLIER, CATEGORIES, CITIES, COUNTRIES, MOST_CREDIT, PERIODS, PHONE_MASK, TERMS, TIERS, post, show } from './shared.jsx';

const options = (labels) => labels.map((label) => ({ label, value: label }));
const coded = (labels) => labels.map((label, value) => ({ label, value }));
const day = (date) => date?.format('YYYY-MM-DD') ?? '';
const Phone = ({ onChange, ...props }) => <IMaskInput className="plain" mask={PHONE_MASK} onAccept={(value) => onChange(value)} {...props} />;

function Supplier() {
  const [isOpen, setOpen] = useState(false);
  const [answer, setAnswer] = useState(null);
  async function save(values) {
    const got = await post({ ...BLANK_SUPPLIER, ...JSON.parse(JSON.stringify(values)), country: COUNTRIES[values.country], terms: TERMS[values.terms] ?? '', start: day(values.start) });
    setAnswer(got);
    setOpen(!got.ok);
  }
  return <>
    <h1>Suppliers</h1>
    <Button type="primary" onClick={() => { setAnswer(null); setOpen(true); }}>New supplier</Button>
    {answer?.ok && <Alert type="success" title={answer.message} />}
    <Drawer title="New supplier" size={860} open={isOpen} onClose={() => setOpen(false)} destroyOnHidden>
      <Form layout="vertical" className="columns" style={{ rowGap: 0 }} onFinish={save} initialValues={{ active: true, phone: '' }}>
        <Form.Item label="Company" name="company" rules={[{ required: true }]}><Input /></Form.Item>
        <Form.Item label="Email" name="email" rules={[{ required: true, type: 'email' }]}><Input /></Form.Item>
        <Form.Item label="Phone" name="phone" rules={[{ len: PHONE_MASK.length, message: 'The phone number is incomplete.' }]}><Phone /></Form.Item>
        <Form.Item label="Country" name="country" rules={[{ required: true }]}><Select showSearch={{ optionFilterProp: 'label' }} placeholder="Search" options={coded(COUNTRIES)} /></Form.Item>
        <Form.Item label="Payment terms" name="terms"><Select allowClear options={coded(TERMS)} /></Form.Item>
        <Form.Item label="Start date" name="start"><DatePicker format={['MMM D, YYYY', 'YYYY-MM-DD', 'MM/DD/YYYY']} style={{ width: '100%' }} /></Form.Item>
        <Form.Item label="Credit limit" name="credit">
          <InputNumber min={0} max={MOST_CREDIT} precision={2} style={{ width: '100%' }}
            formatter={(value) => `$ ${value}`.replace(/\B(?=(\d{3})+(?!\d))/g, ',')} parser={(text) => text.replace(/\$\s?|,/g, '')} />
        </Form.Item>
        <Form.Item label="Notes" name="notes"><Input.TextArea rows={2} /></Form.Item>
        <Form.Item label="Tier" name="tier" className="wide">
          <Radio.Group>{Object.entries(TIERS).map(([tier, about]) => <Radio key={tier} value={tier} className="card"><b>{tier}</b><div>{about}</div></Radio>)}</Radio.Group>
        </Form.Item>
        <Form.Item label="Active" name="active" layout="horizontal"><Switch /></Form.Item>
        <Form.Item name="insured" valuePropName="checked"><Checkbox>Insured</Checkbox></Form.Item>
        <Button type="primary" htmlType="submit">Save</Button>
        {answer && !answer.ok && <Alert type="error" title={answer.message} />}
      </Form>
    </Drawer>
  </>;
}

function Review() {
  const [answer, setAnswer] = useState(null);
  return <Form layout="vertical" className="columns" onFinish={async (values) => setAnswer(await post({ ...values, due: day(values.due) }))}>
    <Form.Item label="Categories" name="categories"><Select mode="multiple" options={options(CATEGORIES)} /></Form.Item>
    <Form.Item label="Tags" name="tags"><Select mode="tags" /></Form.Item>
    <Form.Item label="City" name="city"><AutoComplete options={options(CITIES)} showSearch={{ filterOption: true }} /></Form.Item>
    <Form.Item label="Origin" name="origin"><Select options={options(COUNTRIES)} /></Form.Item>
    <Form.Item label="Period" name="period" initialValue="Weekly"><Segmented options={PERIODS} /></Form.Item>
    <Form.Item label="Rating" name="rating"><Rate /></Form.Item>
    <Form.Item label="Share" name="share"><Slider step={5} /></Form.Item>
    <Form.Item label="Due" name="due"><DatePicker inputReadOnly /></Form.Item>
    <Button type="primary" htmlType="submit">Save</Button>
    {answer && <Alert title={answer.message} />}
  </Form>;
}

show(<Supplier />, <Review />);
