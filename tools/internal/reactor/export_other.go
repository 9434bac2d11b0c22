//go:build !wasip1 && !(native && linux)

package reactor

func prepare() {}

func finish(int) {}
