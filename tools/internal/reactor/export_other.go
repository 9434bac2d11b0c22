//go:build !wasip1

package reactor

func prepare() {}
