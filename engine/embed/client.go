package embed

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"mesh/engine/socket"
)

// A client asks the sidecar for vectors, and keeps its connections.
type client struct {
	options Options
	idle    chan connection
}

// A connection leads to the sidecar of one model.
type connection struct {
	net.Conn
	model string
}

// timeout is how long the next vector may take before the caller gives up.
func (l lane) timeout() time.Duration {
	if l == background {
		return 10 * time.Second
	}
	return 250 * time.Millisecond
}

func (c *client) embed(ctx context.Context, m model, text string, l lane) ([]Vector, error) {
	if len(text) > maxTextSize {
		return nil, errors.New("text too long for the sidecar")
	}
	select {
	case conn := <-c.idle:
		if conn.model != m.id {
			conn.Close()
			break
		}
		vectors, err := c.ask(ctx, conn, text, l)
		if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			return vectors, err
		}
		// That sidecar has gone, but another may have taken over.
	default:
	}
	conn, err := socket.Dial(ctx, c.options.sidecarName(m), l.timeout())
	if err != nil {
		return nil, err
	}
	return c.ask(ctx, connection{conn, m.id}, text, l)
}

// ask makes one request, then keeps the connection if it is still sound.
func (c *client) ask(ctx context.Context, conn connection, text string, l lane) ([]Vector, error) {
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	vectors, err := exchange(conn, text, l)
	stillOpen := stop()
	if stillOpen && err == nil {
		select {
		case c.idle <- conn:
			return vectors, nil
		default:
		}
	}
	conn.Close()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return vectors, err
}

func exchange(conn connection, text string, l lane) ([]Vector, error) {
	request := make([]byte, 0, headerSize+len(text))
	request = append(request, byte(l))
	request = binary.LittleEndian.AppendUint32(request, uint32(len(text)))
	request = append(request, text...)
	if err := conn.SetDeadline(time.Now().Add(l.timeout())); err != nil {
		return nil, err
	}
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}

	var vectors []Vector
	for {
		frame := make([]byte, frameSize)
		if _, err := io.ReadFull(conn, frame); err != nil {
			return nil, err
		}
		vectors = append(vectors, Vector(frame[1:]).MadeBy(conn.model))
		if frame[0] == lastFrame {
			return vectors, nil
		}
		if err := conn.SetDeadline(time.Now().Add(l.timeout())); err != nil {
			return nil, err
		}
	}
}

func (c *client) close() {
	for {
		select {
		case conn := <-c.idle:
			conn.Close()
		default:
			return
		}
	}
}
