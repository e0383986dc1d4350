import { Model } from 'survey-core';
import 'survey-core/survey-core.css';
import { Survey } from 'survey-react-ui';
import { CATEGORIES, COUNTRIES, MOST_CREDIT, PERIODS, TERMS, TIERS, post, show } from './shared.jsx';

const beside = { startWithNewLine: false };

function survey(definition) {
  const model = new Model({ widthMode: 'responsive', completeText: 'Save', showCompletePage: false, ...definition });
  model.onComplete.add(async () => {
    const { ok, message } = await post(model.data);
    document.querySelector('main').before(Object.assign(document.createElement('p'), { role: ok ? 'status' : 'alert', textContent: message }));
  });
  return <Survey model={model} />;
}

show(survey({
  showPreviewBeforeComplete: true,
  previewText: 'Review',
  pages: [{
    title: 'New supplier',
    elements: [
      { type: 'text', name: 'company', title: 'Company', isRequired: true },
      { type: 'text', name: 'email', title: 'Email', inputType: 'email', isRequired: true, validators: [{ type: 'email' }], ...beside },
      { type: 'text', name: 'phone', title: 'Phone', maskType: 'pattern', maskSettings: { pattern: '+1 (999) 999-9999', saveMaskedValue: true } },
      { type: 'dropdown', name: 'country', title: 'Country', choices: COUNTRIES, isRequired: true, ...beside },
      { type: 'boolean', name: 'insured', title: 'Insured' },
    ],
  }, {
    title: 'Insurance',
    visibleIf: '{insured} = true',
    elements: [{ type: 'text', name: 'policy', title: 'Policy number', isRequired: true }],
  }, {
    title: 'Terms',
    elements: [
      { type: 'dropdown', name: 'terms', title: 'Payment terms', choices: TERMS, searchEnabled: false },
      { type: 'text', name: 'start', title: 'Start date', inputType: 'date', ...beside },
      { type: 'text', name: 'credit', title: 'Credit limit', maskType: 'currency', maskSettings: { prefix: '$', max: MOST_CREDIT }, ...beside },
      { type: 'radiogroup', name: 'tier', title: 'Tier', choices: Object.keys(TIERS) },
      { type: 'comment', name: 'notes', title: 'Notes', ...beside },
    ],
  }],
}), survey({
  elements: [
    { type: 'tagbox', name: 'categories', title: 'Categories', choices: CATEGORIES },
    { type: 'dropdown', name: 'origin', title: 'Origin', choices: COUNTRIES, searchEnabled: false, ...beside },
    { type: 'buttongroup', name: 'period', title: 'Period', choices: PERIODS },
    { type: 'rating', name: 'rating', title: 'Rating', ...beside },
    { type: 'slider', name: 'share', title: 'Share', step: 5 },
  ],
}));
