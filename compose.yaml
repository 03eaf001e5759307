# depositd.toml needs data_dir = "/var/lib/depositd" and server.listen = "0.0.0.0:8420".
services:
  depositd:
    build: .
    restart: unless-stopped
    init: true
    shm_size: 256m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    env_file: depositd.env
    ports: ["127.0.0.1:8420:8420"]
    volumes:
      - ./depositd.toml:/etc/depositd/depositd.toml:ro
      - data:/var/lib/depositd

volumes:
  data:
