// Serve classifies pictures over HTTP. All requests share one model. From the repository's root:
//
//	go run ./docs/examples/serve
//	curl --data-binary @docs/examples/shapes/star.png http://127.0.0.1:8080/classify
//
// Ctrl-C lets the requests in progress finish. It has no authentication, so it listens on loopback
// unless -listen says otherwise.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const requestTime = 10 * time.Second

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the `address` to listen on")
	folder := flag.String("model", "docs/examples/shapes", "a `folder` with a checkpoint and its labels.txt")
	side := flag.Int("size", 32, "the side of the square pictures that the model takes")
	flag.Parse()
	if err := run(*address, *folder, *side); err != nil {
		log.Fatal(err)
	}
}

func run(address, folder string, side int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	c, err := openClassifier(ctx, folder, side)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("POST a PNG or JPEG to http://%s/classify", listener.Addr())
	return serve(ctx, listener, newService(c).routes())
}

// serve answers until ctx is done, and then waits for the requests in progress.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadTimeout: requestTime, WriteTimeout: 2 * requestTime, IdleTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*requestTime)
	defer cancel()
	return server.Shutdown(grace)
}
