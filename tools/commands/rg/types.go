package rg

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
)

// builtinTypes has a line for each type: its names, then its files. A word that
// starts with a dot is an extension.
const builtinTypes = `asm .asm .s .S
bazel .bazel .bzl BUILD WORKSPACE
c *.[chH] *.[chH].in .cats
clojure .clj .cljc .cljs .cljx
cmake .cmake CMakeLists.txt
config .cfg .conf .config .ini
cpp *.[ChH] *.[ch]pp *.[ch]xx .cc .hh .inl
cs,csharp .cs
css .css .scss
csv .csv
dart .dart
diff .diff .patch
docker *Dockerfile*
elixir .eex .ex .exs .heex
erlang .erl .hrl
fish .fish
go .go
gradle .gradle .gradle.kts gradle.properties gradlew
graphql .graphql .graphqls
groovy .gradle .groovy
h .h .hh .hpp
haskell .hs .hsc .lhs
html .ejs .htm .html
java .java .jsp .jspx .properties
js .cjs .js .jsx .mjs .vue
json .json .sarif composer.lock
jsonl .jsonl
julia .jl
jupyter .ipynb
kotlin .kt .kts
less .less
license COPYING* COPYRIGHT* LICEN[CS]E* NOTICE* PATENTS* UNLICEN[CS]E*
lock .lock package-lock.json
log .log
lua .lua
make .mak .mk [Mm]akefile Makefile.* GNUmakefile
markdown,md .markdown .md .mdown .mdwn .mdx .mkd .mkdn
nix .nix
objc .h .m
ocaml .ml .mli .mll .mly
perl .perl .pl .PL .pm .t
php .php .phtml
protobuf .proto
ps .ps1 .psd1 .psm1
py,python .py .pyi
r .R .Rmd .r .rmd
readme *README README*
rst .rst
ruby .gemspec .rake .rb Gemfile Rakefile config.ru
rust .rs
sass .sass .scss
scala .sbt .scala
sh .bash .bashrc .csh .ksh .sh .zsh .zshrc .bash_profile .profile
solidity .sol
sql .psql .sql
svelte .svelte
svg .svg
swift .swift
tex .bib .cls .sty .tex
tf .tf .tf.json .tfvars
toml .toml Cargo.lock
ts,typescript .cts .mts .ts .tsx
txt .txt
vim .vim .vimrc
vue .vue
xml .dtd .xhtml .xml .xsd .xsl .xslt
yaml .yaml .yml
zig .zig
zsh .zsh .zshenv .zshrc`

// typeFilter is the known file types, and those that -t and -T name.
type typeFilter struct {
	globs  map[string][]string
	chosen []typeChoice
}

type typeChoice struct {
	name   string
	wanted bool
}

func (f *typeFilter) all() map[string][]string {
	if f.globs != nil {
		return f.globs
	}
	f.globs = map[string][]string{}
	for line := range strings.Lines(builtinTypes) {
		words := strings.Fields(strings.ReplaceAll(line, " .", " *."))
		for name := range strings.SplitSeq(words[0], ",") {
			f.globs[name] = slices.Clip(words[1:])
		}
	}
	return f.globs
}

func (f *typeFilter) choose(name string, wanted bool) {
	f.chosen = append(f.chosen, typeChoice{name, wanted})
}

// define reads NAME:GLOB or NAME:include:TYPE,TYPE, and reports whether it is one.
func (f *typeFilter) define(spec string) bool {
	name, glob, _ := strings.Cut(spec, ":")
	all := f.all()
	others, includes := strings.CutPrefix(glob, "include:")
	if !includes {
		all[name] = append(all[name], glob)
		return name != "" && glob != ""
	}
	for other := range strings.SplitSeq(others, ",") {
		if all[other] == nil {
			return false
		}
		all[name] = append(all[name], all[other]...)
	}
	return true
}

func (f *typeFilter) list(out *cli.Writer) {
	for _, name := range slices.Sorted(maps.Keys(f.all())) {
		out.Printf("%s: %s\n", name, strings.Join(slices.Sorted(slices.Values(f.globs[name])), ", "))
	}
}

func (f *typeFilter) rules(c *cli.Call) (set ruleSet) {
	for _, choice := range f.chosen {
		globs := f.all()[choice.name]
		if choice.name == "all" {
			globs = slices.Concat(slices.Collect(maps.Values(f.globs))...)
		} else if globs == nil {
			c.Fatalf("unrecognized file type: %s", choice.name)
		}
		for _, glob := range globs {
			set.mustAdd(c, glob, choice.wanted, false)
		}
	}
	return set
}
