package httpserver

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/leash/leash/internal/workspace"
)

// measures names no key and no workspace, since anyone may read it.
type measures struct {
	set       *metrics.Set
	durations *metrics.PrometheusHistogram
}

func newMeasures(pool *workspace.Pool) *measures {
	metrics.ExposeMetadata(true)
	set := metrics.NewSet()
	set.NewGauge("leash_workspaces", func() float64 { return float64(pool.Usage().Stored) })
	set.NewGauge("leash_workspaces_loaded", func() float64 { return float64(pool.Usage().Loaded) })
	set.NewGauge("leash_script_memory_bytes", func() float64 { return float64(pool.Usage().Memory) })
	return &measures{set, set.NewPrometheusHistogram("leash_call_duration_seconds")}
}

func (m *measures) countRequest(route string, status int) {
	m.set.GetOrCreateCounter(fmt.Sprintf(`leash_http_requests_total{route=%q,code="%d"}`, cmp.Or(route, "other"), status)).Inc()
}

func (m *measures) countCall(started time.Time, failed bool) {
	m.durations.UpdateDuration(started)
	m.set.GetOrCreateCounter(fmt.Sprintf(`leash_calls_total{failed="%v"}`, failed)).Inc()
}

func (m *measures) serve(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
}
