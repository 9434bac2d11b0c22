package rg

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/ignore"
)

// builtinTypes has a line for each type: its names, then its files. A word that
// starts with a dot is an extension.
const builtinTypes = `agda .agda .lagda
asm .asm .s .S
awk .awk
bat,batch .bat
bazel .bazel .bzl BUILD WORKSPACE
c *.[chH] *.[chH].in .cats
cabal .cabal
clojure .clj .cljc .cljs .cljx
cmake .cmake CMakeLists.txt
coffeescript .coffee
config .cfg .conf .config .ini
cpp *.[ChH] *.[ch]pp *.[ch]xx .cc .hh .inl
crystal .cr .ecr Projectfile shard.yml
cs,csharp .cs
cshtml .cshtml
csproj .csproj
css .css .scss
csv .csv
cuda .cu .cuh
cython .pxd .pxi .pyx
d .d
dart .dart
diff .diff .patch
docker *Dockerfile*
dockercompose docker-compose.yml docker-compose.*.yml
elisp .el
elixir .eex .ex .exs .heex
elm .elm
erb .erb
erlang .erl .hrl
fish .fish
fortran .F .F77 .F90 .F95 .f .f77 .f90 .f95 .pfo
fsharp .fs .fsi .fsx
gleam .gleam
go .go
gradle .gradle .gradle.kts gradle.properties gradlew
graphql .graphql .graphqls
groovy .gradle .groovy
h .h .hh .hpp
haml .haml
haskell .hs .hsc .lhs
hbs .hbs
html .ejs .htm .html
java .java .jsp .jspx .properties
jinja .j2 .jinja .jinja2
js .cjs .js .jsx .mjs .vue
json .json .sarif composer.lock
jsonl .jsonl
julia .jl
jupyter .ipynb
kotlin .kt .kts
lean .lean
less .less
license COPYING* COPYRIGHT* LICEN[CS]E* NOTICE* PATENTS* UNLICEN[CS]E*
lisp .el .jl .lisp .lsp .sc .scm
lock .lock package-lock.json
log .log
lua .lua
m4 .ac .m4
make .mak .mk [Mm]akefile Makefile.* GNUmakefile
markdown,md .markdown .md .mdown .mdwn .mdx .mkd .mkdn
matlab .m
meson meson.build meson.options meson_options.txt
minified .min.css .min.html .min.js
nim .nim .nimble .nimf .nims
nix .nix
objc .h .m
objcpp .h .mm
ocaml .ml .mli .mll .mly
org .org .org_archive
pdf .pdf
perl .perl .pl .PL .pm .t
php .php .phtml
po .po
protobuf .proto
ps .ps1 .psd1 .psm1
py,python .py .pyi
qml .qml
r .R .Rmd .r .rmd
racket .rkt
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
systemd .automount .conf .device .link .mount .path .scope .service .slice .socket .swap .target .timer
tcl .tcl
tex .bib .cls .sty .tex
tf .tf .tf.json .tfvars
thrift .thrift
toml .toml Cargo.lock
ts,typescript .cts .mts .ts .tsx
twig .twig
txt .txt
vb .vb
verilog .sv .svh .v .vh
vhdl .vhd .vhdl
vim .vim .vimrc
vue .vue
xml .dtd .xhtml .xml .xsd .xsl .xslt
yacc .y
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

func (f *typeFilter) rules(c *cli.Call) (set ignore.Rules) {
	for _, choice := range f.chosen {
		globs := f.all()[choice.name]
		if choice.name == "all" {
			globs = slices.Concat(slices.Collect(maps.Values(f.globs))...)
		} else if globs == nil {
			c.Fatalf("unrecognized file type: %s", choice.name)
		}
		for _, glob := range globs {
			set.MustAdd(c, glob, choice.wanted, false)
		}
	}
	return set
}
