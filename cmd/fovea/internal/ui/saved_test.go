package ui

import (
	"os"
	"slices"
	"testing"
)

func TestSavingLosesNoOtherTask(t *testing.T) {
	l := start(t, Options{})
	request := saveRequest{savedTask: savedTask{Name: "Hours", Task: "first"}}
	get[[]savedTask](l, "saved/add", request)
	request.Task = "second"
	l.wantRefused(post(l, "saved/add", request), "choose another name")
	request.Replaces = "Hours"
	if tasks := get[[]savedTask](l, "saved/add", request); !slices.Equal(tasks, []savedTask{request.savedTask}) {
		t.Errorf("after an edit, the tasks are %+v", tasks)
	}
	path := l.write("ui/tasks.json", `[{"name":"torn`)
	l.wantRefused(post(l, "saved/add", request), "repair it")
	if kept, _ := os.ReadFile(path); string(kept) != `[{"name":"torn` {
		t.Errorf("the damaged file became %s", kept)
	}
}
