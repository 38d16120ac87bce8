package main

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/mxnp/mxnp/np"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shapes(t *testing.T) *service {
	return newService(must(openClassifier(t.Context(), "../shapes", 32)))
}

func star() []byte { return must(os.ReadFile("../shapes/star.png")) }

func encode(picture image.Image) []byte {
	var file bytes.Buffer
	return must(&file, png.Encode(&file, picture)).Bytes()
}

func post(client *http.Client, url string, body io.Reader) (a answer, err error) {
	response, err := client.Post(url+"/classify", "image/png", body)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&a)
	return a, err
}

func TestConcurrentClientsEachGetMXNetsScores(t *testing.T) {
	s := shapes(t)
	server := httptest.NewServer(s.routes())
	defer server.Close()
	pictures, scores := np.Load("../shapes/pictures.npy"), np.Load("../shapes/scores.npy")
	var clients sync.WaitGroup
	for client := range 32 {
		clients.Go(func() {
			for request := range 8 {
				sample := np.I((client + request) % pictures.Shape()[0])
				file := encode(must(np.ToImage(np.MoveAxis(pictures.At(sample), 0, -1))))
				got, err := post(server.Client(), server.URL, bytes.NewReader(file))
				for i, want := range must(np.ToSlice[float32](scores.At(sample))) {
					if label := s.classifier.labels[i]; err != nil || math.Abs(float64(got.Scores[label]-want)) > 1e-5 {
						t.Errorf("client %d: %s scores %v, want %v; the error is %v", client, label, got.Scores[label], want, err)
					}
				}
			}
		})
	}
	clients.Wait()
}

func checkReply(t *testing.T, s *service, r *http.Request, status int, words string) {
	t.Helper()
	w := httptest.NewRecorder()
	if s.routes().ServeHTTP(w, r); w.Code != status || !strings.Contains(w.Body.String(), words) {
		t.Errorf("got %d %q, want %d %q", w.Code, w.Body, status, words)
	}
}

func request(ctx context.Context, body []byte) *http.Request {
	return httptest.NewRequestWithContext(ctx, http.MethodPost, "/classify", bytes.NewReader(body))
}

func TestErrorsAreStatuses(t *testing.T) {
	s, ctx := shapes(t), t.Context()
	checkReply(t, s, request(ctx, star()), http.StatusOK, `"label":"star"`)
	checkReply(t, s, httptest.NewRequest(http.MethodGet, "/classify", nil), http.StatusMethodNotAllowed, "")
	checkReply(t, s, request(ctx, nil), http.StatusUnsupportedMediaType, "neither a PNG")
	checkReply(t, s, request(ctx, star()[:100]), http.StatusBadRequest, "damaged")
	checkReply(t, s, request(ctx, make([]byte, maxBodyBytes+1)), http.StatusRequestEntityTooLarge, "bytes")
	checkReply(t, s, request(ctx, encode(image.NewGray(image.Rect(0, 0, maxSide+1, 1)))), http.StatusRequestEntityTooLarge, "pixels")

	left, leave := context.WithCancel(ctx)
	leave()
	for range 10 { // It ends either in the queue or in the model.
		checkReply(t, s, request(left, star()), http.StatusServiceUnavailable, "busy")
	}
	s.classifier.labels = nil
	checkReply(t, s, request(ctx, star()), http.StatusInternalServerError, "the model failed")
	if len(s.admitted)+len(s.working) > 0 {
		t.Error("a request has kept its place")
	}
}

func TestABusyServerSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		noWorker := &service{admitted: make(chan struct{}, 1), working: make(chan struct{})}
		checkReply(t, noWorker, request(t.Context(), star()), http.StatusServiceUnavailable, "busy")
		noRoom := &service{admitted: make(chan struct{}), working: make(chan struct{}, 1)}
		checkReply(t, noRoom, request(t.Context(), star()), http.StatusServiceUnavailable, "busy")
	})
}

type watchedListener struct {
	net.Listener
	closed chan struct{}
}

func (l watchedListener) Close() error {
	close(l.closed)
	return l.Listener.Close()
}

func TestShutdownFinishesARequestInProgress(t *testing.T) {
	listener := watchedListener{must(net.Listen("tcp", "127.0.0.1:0")), make(chan struct{})}
	ctx, shutDown := context.WithCancel(t.Context())
	routes, ended := shapes(t).routes(), make(chan error, 1)
	go func() {
		ended <- serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			shutDown()
			if <-listener.closed; len(ended) > 0 {
				t.Error("serve did not wait")
			}
			routes.ServeHTTP(w, r)
		}))
	}()
	got, err := post(&http.Client{Transport: &http.Transport{}}, "http://"+listener.Addr().String(), bytes.NewReader(star()))
	if got.Label != "star" || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
