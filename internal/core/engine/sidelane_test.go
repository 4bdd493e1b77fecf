package engine

import (
	"slices"
	"testing"
	"time"
)

func TestUrgentCommandsGoFirstAtALockedShowToo(t *testing.T) {
	tasks := make([]*Task, 4)
	for i := range tasks {
		tasks[i] = &Task{Command: Command{Show: 1, Urgent: i == 3}, queuedAt: time.Now()}
	}
	q := newQueue(len(tasks))
	q.divert(1, slices.Clone(tasks))
	first, _ := q.takeDiverted(1, 2)
	second, _ := q.takeDiverted(1, 2)
	if !slices.Equal(append(first, second...), []*Task{tasks[3], tasks[0], tasks[1], tasks[2]}) {
		t.Errorf("the batches are %v and %v, of %v", first, second, tasks)
	}
}
