package alloc

import "testing"

// cleanAll gives every free run back to the system.
func cleanAll(t *testing.T) {
	runs.Lock()
	defer runs.Unlock()
	for set := &runs.sets[dirty]; set.units > 0; {
		if err := cleanRun(set.shortest(1)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSmallSpanSparesALongRun(t *testing.T) {
	take := func(units int) *span {
		s, _, err := takeRun(units, unitSize)
		if err != nil {
			t.Skip("cannot map memory:", err)
		}
		return s
	}
	long, three := take(maxRunUnits), take(3)
	for i := range 3 {
		three.plus(i).units = 1
	}
	defer freeRun(three)
	defer freeRun(three.plus(2))
	freeRun(three.plus(1))
	cleanAll(t)
	freeRun(long)

	small := take(1)
	defer freeRun(small)
	if small.start()-long.start() < maxRunUnits*unitSize {
		t.Error("it was cut from the long dirty run, though a clean scrap would do")
	}
}
