package xmlwalk

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/input"
)

// outline lists the root's children as line:name=id, without entering them.
func outline(text string) (string, error) {
	var seen []string
	err := Walk(&input.File{Path: "f.xml", Text: []byte(text)}, "top", func(root *Element) error {
		return root.Children(func(e *Element) error {
			seen = append(seen, fmt.Sprintf("%d:%s=%s", e.Line, e.Name, e.Attribute("id")))
			return nil
		})
	})
	return strings.Join(seen, " "), err
}

func TestWalk(t *testing.T) {
	for text, want := range map[string]string{
		"<top>\n<a\nid='1'><deep/>text</a>\n<!-- <b/> -->\n<c id='&lt;&#65;'/></top>": "2:a=1 5:c=<A",
		"\n <?xml version='1.0'?>\n<!DOCTYPE top SYSTEM 'top.dtd'>\n<top><a/></top>":  "4:a=",
		"<?xml version='1.0' encoding='ISO-8859-1'?>\n<top><a id='caf\xe9'/></top>":   "2:a=café",
		"<?xml version='1.0' encoding='UTF-16'?><top><a id='café'/></top>":            "1:a=café",
		"<?xml version='1.0' encoding='ISO-8859-2'?><top><a id='Plze\xf2'/></top>":    "1:a=Plzeň",
		"<p:top xmlns:p='urn:p'><p:a p:id='no' id='yes'/></p:top>":                    "1:a=yes",
		"<!-- a ---\n b ---><top><a><![CDATA[<!--]]></a><b id='--'/><!----></top>":    "2:a= 2:b=--",
	} {
		if got, err := outline(text); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestWalkRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "f.xml:1: the file ends before its <top>",
		"<top>\n<a>\n<b":                      "f.xml:3: the file ends inside an element",
		"<top>\n<a></b></top>":                "f.xml:2: invalid XML",
		"<top>" + strings.Repeat("<a>", 1000): "f.xml:1: elements are nested more than 1000 deep",
		"<other/>":                            "f.xml:1: the root element must be <top>",
		"<top/>\n<top/>":                      "f.xml:2: <top> comes after the end",
		"<top>\n\n a id='1'/></top>":          "f.xml:3: stray text",
		"<top><a id='1' id='2'/></top>":       "attribute id twice",
		"<?xml version='1.0' encoding='runes'?><top/>":                `unsupported charset: "runes"`,
		"<!DOCTYPE top [<!ENTITY e SYSTEM 'e.txt'>]>\n<top>&e;</top>": "f.xml:2: invalid XML: invalid character entity &e;",
		"<!DOCTYPE top [<!ATTLIST a id CDATA '1'>]><top/>":            "attribute defaults",
	} {
		if _, err := outline(text); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v; want %q", text, err, want)
		}
	}
}

func TestHasRoot(t *testing.T) {
	for text, want := range map[string]bool{
		"<top/>": true, "<top": true, "<top a='cut": true, "<p:top>": true, "<!DOCTYPE top SYSTEM 'cut": true,
		" <?xml version='1.0'?>\n<!-- <other> -->\n<top>": true,
		"": false, "top": false, "<topmost>": false, "<other><top/>": false, "<!-- <top>": false,
	} {
		if got := HasRoot([]byte(text), "top"); got != want {
			t.Errorf("HasRoot(%q) = %v", text, got)
		}
	}
}
