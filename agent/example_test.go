package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fovea-agent/fovea/agent"
)

func ExampleRun() {
	config, closeShop := shopConfig(addMug, reportOne)
	defer closeShop()
	config.OnStep = func(step agent.Step) { fmt.Println("step", step.Number, step.Acts[0].Text) }

	result, err := agent.Run(context.Background(), "add a mug to the cart", config)
	fmt.Println(result.Status, result.Answer, err)
	// Output:
	// step 1 click 100,20
	// step 2 done success "1 mug"
	// success 1 mug <nil>
}

func ExampleExtract() {
	config, closeShop := shopConfig(reportCart)
	defer closeShop()

	type cart struct {
		Items int    `json:"items"`
		Total string `json:"total" jsonschema:"with its currency"`
	}
	got, _, err := agent.Extract[cart](context.Background(), "what is in the cart?", config)
	fmt.Printf("%+v %v\n", got, err)
	// Output: {Items:0 Total:€0} <nil>
}

func ExampleNewAction() {
	config, closeShop := shopConfig(askStock, addMug, reportOne)
	defer closeShop()

	type query struct {
		Product string `json:"product"`
	}
	config.Actions = []agent.Action{
		agent.NewAction("stock", "count a product in the warehouse", func(_ context.Context, q query) (string, error) {
			return "3 of " + q.Product, nil
		}),
	}
	config.OnStep = func(step agent.Step) {
		for _, notice := range step.Notices {
			fmt.Println(notice)
		}
	}
	result, err := agent.Run(context.Background(), "add a mug if one is in stock", config)
	fmt.Println(result.Status, err)
	// Output:
	// stock gave: "3 of mug"
	// success <nil>
}

func ExampleOpen() {
	config, closeShop := shopConfig(addMug, reportOne, addMug, reportTwo)
	defer closeShop()

	ctx := context.Background()
	session, err := agent.Open(ctx, "shopping", config)
	if err != nil {
		log.Print(err)
		return
	}
	var end agent.Outcome
	for _, task := range []string{"add a mug", "add another"} {
		if end, err = session.Do(ctx, agent.Task{Text: task}); err != nil {
			break
		}
		fmt.Println(end.Answer, "-", session.Screen().Tabs[0].Title)
	}
	result, err := session.Close(end, err)
	fmt.Println(result.Steps, err)
	// Output:
	// 1 mug - Cart: 1
	// 2 mugs - Cart: 2
	// 4 <nil>
}
