package tasks

import (
	"fmt"

	"github.com/fovea-agent/fovea/history"
)

type consultant struct {
	Path, Name, Role string
	// Papers are by title, so that their order says nothing of their age.
	Papers []paper
}

type paper struct {
	Path, Title, Topic, Date, Teaser string
	Abstract                         []string
}

var wantedPaper = paper{
	Path: "/papers/214", Title: "Paying for the Peak", Topic: "Congestion pricing", Date: "9 October 2023",
	Teaser: "A toll that follows the tide of traffic does more than a flat one, and costs drivers less.",
	Abstract: []string{
		"We study 1,148 days of crossings at the Wexmere causeway, where a flat toll gave way to one that " +
			"varies by the quarter-hour. Peak traffic fell by 11.7% (±0.9), yet the day’s total barely moved: " +
			"most drivers shifted by under 40 minutes rather than stay at home. The so-called “shoulder” " +
			"periods, 06:15–07:00 and 09:30–10:15, absorbed nearly all of the change.",
		"Revenue was unchanged. Drivers on fixed shifts bore most of the cost, and we propose a rebate for them.",
	},
}

var consultants = []consultant{
	{"/people/anselm-okoro", "Anselm Okoro", "Partner, energy", []paper{
		otherPaper(188, "Storage and the Evening Ramp", "Electricity markets", "2 May 2022"),
	}},
	{"/people/maren-tolland", "Maren Tolland", "Analyst, transport", []paper{
		otherPaper(240, "Cordons in Small Towns", "Congestion pricing", "18 June 2024"),
	}},
	{"/people/marit-tolvane", "Marit Tolvane", "Principal, transport", []paper{
		otherPaper(131, "A First Look at Congestion Pricing", "Congestion pricing", "21 November 2019"),
		otherPaper(251, "Berths, Queues and Auctions", "Port capacity", "4 February 2025"),
		otherPaper(209, "Drivers Who Detour", "Congestion pricing", "27 March 2023"),
		otherPaper(160, "Fares After the Ferry Merger", "Competition", "15 January 2021"),
		otherPaper(233, "Kerbside Rents", "Parking policy", "30 April 2024"),
		otherPaper(175, "Night Trains and Their Subsidies", "Rail", "8 September 2021"),
		wantedPaper,
		otherPaper(193, "Who Pays the Toll?", "Congestion pricing", "12 December 2022"),
	}},
	{"/people/piet-varrow", "Piet Varrow", "Director, water", []paper{
		otherPaper(202, "Metering the Last Village", "Water tariffs", "6 January 2023"),
	}},
}

func otherPaper(number int, title, topic, date string) paper {
	return paper{
		Path: fmt.Sprint("/papers/", number), Title: title, Topic: topic, Date: date,
		Teaser: "What the records of one region show, and what they leave open.",
		Abstract: []string{
			fmt.Sprintf("“%s” draws on %d weeks of records from the Wexmere region. The effects that we find "+
				"are smaller than planners forecast, and they last longer.", title, number),
			"We close with three lessons for regulators.",
		},
	}
}

func abstractTask(s *site) (Task, error) {
	s.page("/{$}", "firm", nil)
	s.page("/people", "people", consultants)
	s.note("/services", "We advise on transport, energy and water.")
	for _, person := range consultants {
		s.page(person.Path, "consultant", person)
		for _, p := range person.Papers {
			s.page(p.Path, "paper", p)
		}
	}
	return Task{
		Text: "Find Marit Tolvane's most recent paper on congestion pricing. Put the first paragraph of its " +
			"abstract, exactly as written and nothing else, in the collected results.",
		URL: s.url("/"),
		check: func(result history.Result) error {
			if got, want := oneLine(result.Collected...), wantedPaper.Abstract[0]; got != want {
				return fmt.Errorf("collected %q, want %q", got, want)
			}
			return s.checkVisited(wantedPaper.Path)
		},
	}, nil
}
