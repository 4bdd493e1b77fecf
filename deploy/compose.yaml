# Three servers on one PostgreSQL, behind nginx. See "Containers" in docs/operations.md.
name: usher

x-server: &server
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 60s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres: { condition: service_healthy }
  # The nightly backups, whichever server makes them.
  volumes: ["backups:/data"]
  # Payment accounts, email and any other USHER_ variables.
  env_file: [{ path: usher.env, required: false }]
  environment:
    # Without TLS, since nobody else is on this file's network.
    USHER_DB: postgres://usher@postgres/usher?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    USHER_PUBLIC_URL: https://${DOMAIN:?name the domain}
    USHER_TRUSTED_PROXY: 172.29.80.2,fd5e:a7c3:91b4::2
    USHER_REDIS: redis://valkey:6379
    USHER_METRICS_LISTEN: ":9464"
    USHER_LOG_FORMAT: json

services:
  # nginx looks its servers up once, so they keep their addresses when they are replaced.
  usher1:
    <<: *server
    networks: { default: { ipv4_address: 172.29.80.11, ipv6_address: "fd5e:a7c3:91b4::11" } }
  usher2:
    <<: *server
    networks: { default: { ipv4_address: 172.29.80.12, ipv6_address: "fd5e:a7c3:91b4::12" } }
  usher3:
    <<: *server
    networks: { default: { ipv4_address: 172.29.80.13, ipv6_address: "fd5e:a7c3:91b4::13" } }

  nginx:
    image: nginx:stable
    restart: unless-stopped
    depends_on: [usher1, usher2, usher3]
    ports: ["80:80", "443:443"]
    networks: { default: { ipv4_address: 172.29.80.2, ipv6_address: "fd5e:a7c3:91b4::2" } }
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/usher/tls:ro
      - ./acme:/var/www/acme:ro

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: usher
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=usher]
      interval: 2s
      retries: 30

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --save, ""]

networks:
  default:
    # On a network without IPv6, Docker relays IPv6 connections from an address of its own, which all those buyers would share.
    # This needs Docker 27 or later, and an nginx that listens on IPv6.
    enable_ipv6: true
    ipam:
      config:
        - { subnet: 172.29.80.0/24, ip_range: 172.29.80.128/25 }
        - { subnet: "fd5e:a7c3:91b4::/64", ip_range: "fd5e:a7c3:91b4::1:0/112" }

volumes:
  postgres:
  backups:
