package demo

import (
	"slices"
	"strings"
)

// cabin is one listing. Scene names its picture, and Price is in dollars a night.
type cabin struct {
	ID, Name, Area, Scene, Blurb string
	Sleeps, Price                int
	Features                     []string
}

// In Silver Lake, the cheapest cabin has no sauna and the cheapest sauna sleeps two, so the
// task cannot be done without reading the list. The home page shows the first three.
var cabins = []cabin{
	{"ridge-house", "Ridge House", "High Fells", "snow", "Above the tree line, with a window on every peak.", 6, 210, []string{"Sauna", "Fireplace"}},
	{"the-boathouse", "The Boathouse", "Silver Lake", "day", "Right on the water, with a jetty of its own.", 6, 189, []string{"Sauna", "Canoe"}},
	{"fern-hollow", "Fern Hollow", "Old Forest", "forest", "Deep among the pines, a mile from the road.", 4, 118, []string{"Sauna", "Fireplace"}},
	{"reed-hut", "Reed Hut", "Silver Lake", "dawn", "One warm room for two, among the reeds.", 2, 96, []string{"Sauna", "Bikes"}},
	{"heron-lodge", "Heron Lodge", "Silver Lake", "dusk", "A timber lodge on the quiet shore, facing the sunset.", 4, 142, []string{"Sauna", "Fireplace"}},
	{"birch-cottage", "Birch Cottage", "Silver Lake", "autumn", "A family cottage, five minutes from the beach.", 5, 124, []string{"Canoe", "Fireplace"}},
	{"aurora-cabin", "Aurora Cabin", "Silver Lake", "night", "A glass roof for the northern sky.", 4, 168, []string{"Sauna", "Hot tub"}},
	{"otter-point", "Otter Point", "Silver Lake", "forest", "At the tip of a headland, with water on three sides.", 3, 131, []string{"Sauna", "Canoe"}},
}

// search returns the cabins whose name, area or features hold every word of query.
func search(query string) []cabin {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(slices.Clone(cabins), func(c cabin) bool {
		text := strings.ToLower(c.Name + " cabins " + c.Area + " " + strings.Join(c.Features, " "))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

func cabinByID(id string) (cabin, bool) {
	i := slices.IndexFunc(cabins, func(c cabin) bool { return c.ID == id })
	if i < 0 {
		return cabin{}, false
	}
	return cabins[i], true
}
