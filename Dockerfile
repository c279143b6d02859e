FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv==0.13.15
WORKDIR /src
COPY pyproject.toml README.md ./
COPY api api
# Run here, uv takes the versions that pyproject.toml pins.
RUN python -m venv --without-pip /opt/onedie \
    && uv pip install --python /opt/onedie --no-sources --compile-bytecode ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 onedie && install -d -m 700 -o onedie /data
COPY --from=build /opt/onedie /opt/onedie
ENV PATH=/opt/onedie/bin:$PATH
ENV ONEDIE_DATABASE_URL=sqlite:////data/onedie.db
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --start-period=20s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
ENTRYPOINT ["onedie"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
