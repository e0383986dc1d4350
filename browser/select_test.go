package browser

import (
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func selectAt(x, y float64, option string) action.Select {
	return action.Select{Point: at(x, y), Option: option}
}

func setAt(x, y float64, checked bool) action.Set {
	return action.Set{Point: at(x, y), Checked: checked}
}

func TestSelectPicksByExactLabelInANativeList(t *testing.T) {
	t.Parallel()
	v := open(t, `<body oninput="record('input')" onchange="record([...event.target.selectedOptions].map((o) => o.text))">
		<select style="--x:0;--y:0"><option>A1 Globex<optgroup label=More><option> Globex <option>Twin<option>Twin<option>us<option>US</optgroup>
		<optgroup disabled><option>Closed</optgroup></select>
		<select multiple style="--x:0;--y:50"><option selected>Red<option>Green<option>Off-white<option>1 1/2</select>`)
	v.wantRefusal(`nearest first: "Closed" (disabled), `, selectAt(100, 20, "Close"))
	v.wantRefusal("is disabled", selectAt(100, 20, "Closed"))
	v.wantRefusal("2 options", selectAt(100, 20, "Twin"))
	v.wantRefusal("2 options", selectAt(100, 20, "Us"))
	v.do(selectAt(100, 20, "globex"), selectAt(100, 20, "US"), selectAt(100, 60, "Green"))
	v.enter(selectAt(100, 60, ""), selectAt(100, 60, "off white"))
	if v.tryEntering(selectAt(100, 60, "11/2")) == nil {
		t.Error("11/2 was taken for 1 1/2")
	}
	v.wantRecorded("input", "Globex", "input", "US", "input", "Red,Green", "input", "", "input", "Off-white")
}

func TestSelectClicksARadioButtonOfTheGroupAtThePoint(t *testing.T) {
	t.Parallel()
	v := open(t, `<fieldset style="--x:0;--y:0; height:1600px" onclick="event.target.value && record(event.target.value)"><legend>Size</legend>
		<label><input type=radio name=s value=s> Small</label><label style="--x:0;--y:1500"><input type=radio name=s value=l hidden> Large</label></fieldset>
		<button style="--x:300;--y:0" onclick="record('pressed')">Delete</button>`)
	v.wantRefusal("no list or radio group", selectAt(400, 20, "Large"))
	v.wantRefusal(`"Large", "Small"`, selectAt(30, 10, "Larg"))
	v.do(selectAt(30, 10, "Large"))
	v.wantRecorded("l")
}

func TestSelectWorksAScriptedListAndAMissChangesNothing(t *testing.T) {
	t.Parallel()
	v := open(t, `<div style="--x:0;--y:0"><span id=shown>None</span><input id=search role=combobox style="width:100px"></div>
		<div id=list role=listbox hidden style="--x:0;--y:40; height:80px; overflow:auto"></div><script>
		const towns = Array.from({length: 99}, (_, i) => 'Town ' + i);
		const fill = () => { list.hidden = false; list.innerHTML = towns.filter((t) => t.includes(search.value)).slice(0, 20).map((t) => '<p role=option>' + t).join('') };
		search.onclick = fill;
		search.oninput = () => { clearTimeout(window.timer); timer = setTimeout(fill, 50) };
		search.onkeydown = (e) => { if (e.key == 'Escape') { list.hidden = true; record('closed on "' + search.value + '"') } };
		list.onclick = (e) => { record(shown.textContent = e.target.textContent); list.hidden = true; search.value = '' }</script>`)
	v.wantRefusal(`nearest first: "Town 1", `, selectAt(90, 10, "Towm 1"))
	v.do(selectAt(90, 10, "Town 15"))
	v.do(selectAt(90, 10, "Town 77"))
	v.wantRecorded(`closed on ""`, "Town 15", "Town 77")
}

func TestSelectReadsBackAListWithoutRoles(t *testing.T) {
	t.Parallel()
	v := open(t, `<div id=face style="--x:0;--y:0" onclick="list.hidden = !list.hidden">Tea</div>
		<div id=list hidden style="--x:0;--y:40" onclick="hidden = true; if (event.target.id) record(face.textContent = event.target.textContent)">
		<div id=stocked>Coffee</div><div>Cocoa</div></div>`)
	v.wantRefusal(`the list shows "Tea"`, selectAt(100, 20, "Cocoa"))
	v.do(selectAt(100, 20, "Coffee"))
	v.wantRecorded("Coffee")
}

func TestSelectScrollsAListThatDrawsOnlyWhatIsInView(t *testing.T) {
	t.Parallel()
	v := open(t, `<div id=list role=listbox style="--x:0;--y:0; height:200px; overflow:auto"><div id=rows style="height:2000px"></div></div><script>
		(list.onscroll = () => {
			const first = Math.floor(list.scrollTop / 40);
			rows.innerHTML = [0, 1, 2, 3, 4, 5].map((i) => '<div role=option style="--x:0;--y:' + (first + i) * 40 + '; width:150px">Row ' + (first + i) + '</div>').join('');
		})();
		list.onclick = (e) => { e.target.ariaSelected = true; record(e.target.textContent) }</script>`)
	v.do(selectAt(100, 20, "Row 20"))
	v.wantRecorded("Row 20")
}

func TestSetClicksOnlyWhatIsInTheOtherState(t *testing.T) {
	t.Parallel()
	v := open(t, `<body onchange="record(event.target.id + ' ' + event.target.checked)">
		<input id=plain type=checkbox checked style="--x:0;--y:0">
		<label style="--x:0;--y:50"><input id=styled type=checkbox hidden>Accept <a href=/terms>the terms and the rest</a></label>
		<button role=switch aria-checked=false style="--x:0;--y:100" onclick="setTimeout(() => record(ariaChecked = true), 50)"></button>
		<input type=checkbox style="--x:0;--y:150" onclick="return false"><input type=radio checked style="--x:0;--y:200">`)
	v.do(setAt(100, 20, true), setAt(100, 20, false), setAt(20, 60, true), setAt(20, 60, true), setAt(100, 120, true), setAt(100, 120, true))
	v.wantRefusal("is not checked", setAt(100, 170, true))
	v.wantRefusal("choosing another", setAt(100, 220, false))
	v.wantRefusal("no checkbox", setAt(600, 600, true))
	v.wantRecorded("plain false", "styled true", "true")
}

func TestAListWhoseRoleIsOnTheClosedWidgetIsOpenedFirst(t *testing.T) {
	t.Parallel()
	v := open(t, `<div role=menu style="position:absolute;left:0;top:0;width:200px;height:40px" onclick="items.hidden = false">Access
		<div id=items hidden style="position:absolute;top:40px" onclick="record(event.target.textContent); event.target.className = 'checked'">
		<div role=option>Read</div><div role=option>Write</div></div></div>`)
	v.do(selectAt(100, 20, "Write"))
	v.wantRecorded("Write")
}

func TestAValueThatIsNoTextBreaksNothing(t *testing.T) {
	t.Parallel()
	v := open(t, `<ol style="--x:0;--y:0"><li role=combobox value=3 style="height:40px" onclick="list.hidden = false"></li></ol>
		<ul id=list hidden style="--x:0;--y:50" onclick="hidden = true; record(document.querySelector('li').textContent = event.target.textContent)"><li>Tea</ul>
		<progress value=1 style="--x:300;--y:0"></progress><meter value=1 style="--x:600;--y:0"></meter>`)
	v.do(selectAt(100, 30, "Tea"))
	for _, x := range []float64{400, 700} {
		v.wantRefusal("opened no list", selectAt(x, 20, "Tea"))
	}
	v.wantRecorded("Tea")
}

func TestAListThatIsOpenWithoutSayingSoIsNotJustClosed(t *testing.T) {
	t.Parallel()
	v := open(t, `<div id=face style="--x:0;--y:0" onclick="list.hidden = !list.hidden">Tea</div>
		<ul id=list style="--x:0;--y:40" onclick="hidden = true; record(face.textContent = event.target.textContent)"><li>Coffee<li>Cocoa</ul>`)
	v.do(selectAt(100, 20, "Cocoa"))
	v.wantRecorded("Cocoa")
}

func TestAFieldThatSharesItsBoxWithAListTakesItsOwnText(t *testing.T) {
	t.Parallel()
	v := open(t, `<div style="--x:0;--y:0; width:400px; border:1px solid" oninput="record(event.target.id)">
		<input id=country role=combobox style="width:60px; border:0; background:none"><input id=phone style="width:300px; border:0"></div>`)
	v.do(action.Type{Point: new(at(200, 12)), Text: "5"})
	v.wantRecorded("phone")
}
