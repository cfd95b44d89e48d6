package setup

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/web/view"
)

var numberEnding = lazy.Regexp(`-\d{1,3}$`)

// freeStem returns a path less its extension, numbered if need be so that no result or scenario has the name yet.
func freeStem(path string) string {
	exists := func(path string) bool {
		_, err := confined.Stat(path)
		return err == nil
	}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	base := numberEnding().ReplaceAllString(stem, "")
	for n := 2; exists(stem) || exists(stem+".yaml"); n++ {
		stem = fmt.Sprint(base, "-", n)
	}
	return stem
}

func answerFreeStem(r *http.Request) (string, error) {
	path, err := view.Path(r.FormValue("path"))
	if err != nil {
		return "", err
	}
	return filepath.ToSlash(freeStem(path)), nil
}
