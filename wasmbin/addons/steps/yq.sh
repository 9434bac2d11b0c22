# Builds yq from its own Go module, apart from leash's, and packs the add-on.

module=github.com/mikefarah/yq/v4 version=v4.54.3
export GOWORK=off GOFLAGS=-buildvcs=false
go mod download "$module@$version"
cp -r --no-preserve=mode "$(go env GOMODCACHE)/$module@$version" source
cd source || exit

# Go cannot copy a file's mode under WASI. So that -i keeps it, take yq's other way, which writes into the file.
sed -i 's/renameError := os.Rename([a-z, ]*)/renameError := os.ErrInvalid/' pkg/yqlib/file_utils.go
grep -q 'renameError := os.ErrInvalid' pkg/yqlib/file_utils.go

mkdir -p ../addon/about
export GOOS=wasip1 GOARCH=wasm
go build -trimpath -tags timetzdata -ldflags='-w -buildid=' -o ../addon/yq.wasm .

{
  echo "yq $version $PWD"
  echo "go $(go env GOVERSION) $(go env GOROOT)"
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' . | sort -u
} | while read -r name release folder; do
  about=../addon/about/${name//\//_}
  mkdir "$about"
  echo "$release" >"$about/version"
  find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort | xargs cat >"$about/licence"
  [ -s "$about/licence" ]
done
unset GOOS GOARCH

cd ..
cp "$RECIPES/yq/manifest.json" addon/
go -C "$ROOT" run ./wasmbin/addons/pack -reflow "$YQ/addon" "$YQ/yq.zip"
rm -r addon source
