package caller

import "testing"

func TestHowEditorsNameAFolder(t *testing.T) {
	for text, want := range map[string]string{
		"file:///my%20shop":     "/my shop",
		"file:///c#/100%":       "/c#/100%",
		"file://localhost/shop": "/shop",
		"/my%20shop":            "/my%20shop",
		"/odd://name":           "/odd://name",
		"src/pay.go":            "src/pay.go",
		"file://other/shop":     "",
		"ssh://host/shop":       "",
	} {
		if got := localPath(text, false); got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"file:///c%3A/my%20shop": `c:\my shop`,
		"file:///C:/shop":        `C:\shop`,
		`file://C:\shop`:         `C:\shop`,
		"/c:/shop":               `c:\shop`,
		"/c%3A/my%20shop":        `c:\my shop`,
		`c:\shop`:                `c:\shop`,
		"file://server/shop":     `\\server\shop`,
		"vscode-remote://wsl/a":  "",
	} {
		if got := localPath(text, true); got != want {
			t.Errorf("on Windows, %s is %q, want %q", text, got, want)
		}
	}
}
