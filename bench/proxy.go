package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	shippedServers = regexp.MustCompile(`(\s*server usher\d:8080.*)+`)
	// The generator speaks plain HTTP/1.1, over IPv4.
	unusedLines = regexp.MustCompile(`(?m)^\s*(ssl_|listen \[::\]).*$`)
)

// startProxy runs deploy/nginx.conf, in one worker and without TLS, before the servers on some ports.
func (h *harness) startProxy(ctx context.Context, ports []int) (*process, error) {
	nginx, err := service("USHER_TEST_NGINX")
	if err != nil {
		return nil, err
	}
	shipped, err := os.ReadFile("deploy/nginx.conf")
	if err != nil {
		return nil, fmt.Errorf("run this from the root of the source: %w", err)
	}
	folder, err := os.MkdirTemp(h.folder, "")
	if err != nil {
		return nil, err
	}
	h.afterMatch(func() error { return os.RemoveAll(folder) })
	servers := strings.Join(each(ports, func(port int) string { return fmt.Sprintf("\nserver 127.0.0.1:%d;", port) }), "")
	site := unusedLines.ReplaceAllString(shippedServers.ReplaceAllString(string(shipped), servers), "")
	return h.start(ctx, func(address string) *exec.Cmd {
		local := strings.NewReplacer("/var/log/nginx", folder, "listen 80", "listen unix:"+folder+"/http", "listen 443 ssl http2", "listen "+address)
		command := exec.Command(nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr")
		command.Err = os.WriteFile(filepath.Join(folder, "nginx.conf"), []byte(`daemon off; master_process off; pid nginx.pid;
			events { worker_connections 4096; }
			http { client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
			`+local.Replace(site)+"}"), 0o644)
		return command
	})
}
