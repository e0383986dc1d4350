import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import CreatableSelect from 'react-select/creatable';
import { CATEGORIES, CITIES, COUNTRIES, show, useForm } from './shared.jsx';

const options = (labels) => labels.map((label) => ({ label, value: label }));
const findCities = (text, give) => void setTimeout(give, 100, options(CITIES.filter((city) => city.includes(text))));

function Review() {
  const { answer, set, submit } = useForm({ categories: [], tags: [], city: '', origin: '' });
  const one = (name) => ({ inputId: name, onChange: (option) => set(name)(option?.value ?? '') });
  const several = (name) => ({ inputId: name, isMulti: true, onChange: (chosen) => set(name)(chosen.map(({ value }) => value)) });
  return <form className="columns" onSubmit={submit}>
    <div><label htmlFor="categories">Categories</label><Select options={options(CATEGORIES)} {...several('categories')} /></div>
    <div><label htmlFor="tags">Tags</label><CreatableSelect {...several('tags')} /></div>
    <div><label htmlFor="city">City</label><AsyncSelect isClearable loadOptions={findCities} {...one('city')} /></div>
    <div><label htmlFor="origin">Origin</label><Select isSearchable={false} options={options(COUNTRIES)} {...one('origin')} /></div>
    <button className="save">Save</button>
    {answer && <p role="status">{answer.message}</p>}
  </form>;
}

show(<Review />, <Review />);
