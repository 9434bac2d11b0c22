package tzdata

import (
	"testing"
	"time"
)

func TestEveryZoneLoads(t *testing.T) {
	files, err := zones()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files.File {
		if _, err := Load(file.Name); err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
	}
	paris, err := Load("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	if got := time.Unix(1_000_000_000, 0).In(paris).Format("15:04 MST"); got != "03:46 CEST" {
		t.Errorf("got %s", got)
	}
}
