package engine

import (
	"slices"
	"testing"
	"time"
)

func TestUrgentCommandsGoFirstAtALockedShowToo(t *testing.T) {
	tasks := make([]*task, 4)
	for i := range tasks {
		tasks[i] = &task{urgent: i == 3, queuedAt: time.Now()}
	}
	q := newQueue(len(tasks))
	q.divert(1, slices.Clone(tasks))
	first, _ := q.takeDiverted(1, 2)
	second, _ := q.takeDiverted(1, 2)
	if !slices.Equal(append(first, second...), []*task{tasks[3], tasks[0], tasks[1], tasks[2]}) {
		t.Errorf("the batches are %v and %v, of %v", first, second, tasks)
	}
}
