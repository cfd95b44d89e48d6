package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridloom/gridloom/internal/web/view"
)

// Styles may be inline, as the editor and the charts write theirs. With no other origin to load from, they can leak nothing.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
	"font-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// listen takes a port of the loopback interface, or with 0 any that is free.
func listen(port int) (net.Listener, error) {
	return net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

// guarded returns a server that lets through only requests which are meant for the listener, and have the token.
func guarded(listener net.Listener, token string, next http.Handler) *http.Server {
	_, port, _ := net.SplitHostPort(listener.Addr().String()) // it is a TCP address
	hosts := []string{"127.0.0.1:" + port, "localhost:" + port}
	if port == "80" {
		hosts = append(hosts, "127.0.0.1", "localhost")
	}
	gate := func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": pagePolicy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "X-Frame-Options": "DENY",
			"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if err := admit(r, hosts, token); err != nil {
			view.WriteError(w, err)
			return
		}
		next.ServeHTTP(w, r)
	}
	return &http.Server{
		Handler: http.HandlerFunc(gate), DisableGeneralOptionsHandler: true, MaxHeaderBytes: 256 << 10,
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
}

func admit(r *http.Request, hosts []string, token string) error {
	given, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !isBearer {
		given = r.URL.Query().Get("token")
	}
	switch {
	case !slices.Contains(hosts, r.Host):
		return view.Errorf(http.StatusForbidden, "this server answers only as %s", hosts[0])
	case slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool { return origin != "http://"+r.Host }):
		return view.Errorf(http.StatusForbidden, "this server answers only its own page")
	case subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
		return view.Errorf(http.StatusUnauthorized, "the token is missing or old; open the address that `simrun serve` has printed")
	}
	return nil
}
